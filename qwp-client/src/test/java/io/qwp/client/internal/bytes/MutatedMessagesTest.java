package io.qwp.client.internal.bytes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.qwp.client.codec.Allocations;
import io.qwp.client.codec.ColumnView;
import io.qwp.client.codec.ResultBatch;
import io.qwp.client.codec.ServerInfo;
import io.qwp.client.codec.VectorFiles;
import io.qwp.client.codec.internal.messages.IngressDecoder;
import io.qwp.client.codec.internal.messages.ResultDecoder;
import io.qwp.client.codec.internal.messages.ServerMessage;
import io.qwp.client.codec.internal.messages.TableBlock;
import io.qwp.client.error.ProtocolException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;

/** Damaged bytes either decode to views that can be read in full, or give a protocol error. */
@Tag("small-heap")
class MutatedMessagesTest {
  private static final int HEADER_BYTES = 12;
  private static final long MAX_ALLOCATION = 16 << 20;

  private static final List<List<byte[]>> EGRESS = conversations(VectorFiles.egress());
  private static final List<List<byte[]>> INGRESS = conversations(VectorFiles.ingress());

  @Property(tries = 3000, seed = "2", shrinking = ShrinkingMode.OFF)
  void aDamagedResultIsReadOrRefused(@ForAll Random random) {
    assertReadOrRefused(damage(EGRESS, random), MutatedMessagesTest::readEgress);
  }

  @Property(tries = 2000, seed = "3", shrinking = ShrinkingMode.OFF)
  void aDamagedIngressMessageIsReadOrRefused(@ForAll Random random) {
    assertReadOrRefused(damage(INGRESS, random), MutatedMessagesTest::readIngress);
  }

  @Example
  void aBatchThatIsCutAnywhereIsRefused() {
    for (String name : List.of("all-types", "gorilla", "zstd-all-types")) {
      List<byte[]> frames = conversations(List.of("egress/" + name + ".json")).get(0);
      for (int length = 0; length < frames.get(1).length; length++) {
        List<byte[]> cut = List.of(frames.get(0), resized(frames.get(1), length));

        assertThatThrownBy(() -> readEgress(cut)).isInstanceOf(ProtocolException.class);
      }
    }
  }

  @Example
  void theUndamagedMessagesAreRead() {
    EGRESS.forEach(MutatedMessagesTest::readEgress);
    INGRESS.forEach(MutatedMessagesTest::readIngress);

    assertThat(EGRESS).isNotEmpty();
    assertThat(INGRESS).isNotEmpty();
  }

  private static void assertReadOrRefused(List<byte[]> frames, Consumer<List<byte[]>> read) {
    long allocated =
        Allocations.bytesDuring(
            () -> {
              Throwable failure = catchThrowable(() -> read.accept(frames));
              if (failure != null) {
                assertThat(failure).isInstanceOf(ProtocolException.class);
              }
            });
    assertThat(allocated).isLessThan(MAX_ALLOCATION);
  }

  /** A conversation up to one of its messages, which is damaged. */
  private static List<byte[]> damage(List<List<byte[]>> conversations, Random random) {
    List<byte[]> original = conversations.get(random.nextInt(conversations.size()));
    int last = random.nextInt(original.size());
    byte[] frame = original.get(last).clone();
    for (int i = random.nextInt(3); i >= 0 && frame.length > 0; i--) {
      // Favour the start of the message, where most counts and lengths are.
      int at = random.nextInt(random.nextBoolean() ? Math.min(48, frame.length) : frame.length);
      switch (random.nextInt(4)) {
        case 0 -> frame[at] ^= (byte) (1 << random.nextInt(8));
        case 1 -> frame[at] = (byte) random.nextInt();
        case 2 ->
            Arrays.fill(frame, at, Math.min(frame.length, at + random.nextInt(10)), (byte) -1);
        default -> frame = resized(frame, random.nextInt(frame.length + 8));
      }
    }
    List<byte[]> frames = new ArrayList<>(original.subList(0, last));
    frames.add(frame);
    return frames;
  }

  /** Corrects the header, so that the damage gets past it. */
  private static byte[] resized(byte[] frame, int length) {
    byte[] resized = Arrays.copyOf(frame, length);
    if (length >= HEADER_BYTES) {
      LittleEndian.putInt(resized, 8, length - HEADER_BYTES);
    }
    return resized;
  }

  private static void readEgress(List<byte[]> frames) {
    ServerInfo.decode(frames.get(0), frames.get(0).length, 0);
    ResultDecoder decoder = new ResultDecoder(ResultDecoder.MAX_ROWS);
    long requestId = 1;
    decoder.expect(requestId);
    for (byte[] frame : frames.subList(1, frames.size())) {
      ServerMessage message = decoder.decode(frame, frame.length, () -> {});
      if (message instanceof ServerMessage.Rows rows) {
        ResultBatch batch = rows.batch();
        for (int i = 0; i < batch.columnCount(); i++) {
          readAll(batch.column(i));
        }
        batch.release();
      } else if (!(message instanceof ServerMessage.CacheReset)) {
        decoder.expect(++requestId);
      }
    }
  }

  private static void readIngress(List<byte[]> frames) {
    IngressDecoder decoder = new IngressDecoder();
    for (byte[] frame : frames) {
      for (TableBlock block : decoder.decode(frame, 0, frame.length).tables()) {
        block.columns().forEach(MutatedMessagesTest::readAll);
      }
    }
  }

  private static void readAll(ColumnView column) {
    for (int row = 0; row < column.rowCount(); row++) {
      column.getObject(row);
    }
  }

  private static List<List<byte[]>> conversations(List<String> names) {
    return names.stream().map(n -> VectorFiles.frames(VectorFiles.read(n).get("frames"))).toList();
  }
}
