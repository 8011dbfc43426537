package io.qwp.beam.internal.write;

import static io.qwp.beam.Pipelines.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.beam.internal.types.Packets;
import io.qwp.beam.internal.types.RowCodec;
import io.qwp.client.internal.bytes.ByteWriter;
import io.qwp.client.table.write.internal.BundleWriter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.logicaltypes.SqlTypes;
import org.apache.beam.sdk.transforms.DoFnTester;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.Row;
import org.junit.jupiter.api.Test;

@SuppressWarnings("deprecation") // Only DoFnTester lets a test choose the bundles.
class PackingTest {
  private static final Schema WORDS = Schema.builder().addStringField("word").build();

  /** A packet as a runner may have stored it. */
  private static final String VERSION_1 =
      "01070000000000000008000000000000000102747200000001046162018001c5bcc3b3c582c487c5bcc3"
          + "b3c582c487c5bcc3b3c582c487c5bcc3b3c582c487c5bcc3b3c582c487c5bcc3b3c582c487c5bcc3b3c5"
          + "82c487c5bcc3b3c582c487010300d8010101feffffff01ac0201000000000000f83f0105000000000000"
          + "007017000001044020000000";

  @Test
  void aStoredPacketOfVersionOneOpensWhole() {
    Schema schema =
        Schema.builder()
            .addStringField("ascii")
            .addStringField("polish")
            .addStringField("half")
            .addBooleanField("flag")
            .addInt32Field("i")
            .addInt64Field("l")
            .addDoubleField("d")
            .addLogicalTypeField("t", SqlTypes.TIMESTAMP)
            .addFloatField("f")
            .addNullableStringField("none")
            .build();
    Row row =
        Row.withSchema(schema)
            .attachValues(
                "ab",
                "żółć".repeat(8),
                "\uD800",
                true,
                -2,
                300L,
                1.5,
                Instant.ofEpochSecond(5, 6000),
                2.5f,
                null);
    RowCodec codec = new RowCodec(schema);
    ByteWriter written = Packets.start();
    PackedRow.write(written, 7, 8, PackedRow.NO_TIME, "t", codec, row);
    PackedRow stored = new PackedRow(HexFormat.of().parseHex(VERSION_1));

    assertThat(stored.next()).isTrue();
    assertThat(List.of(stored.id(), stored.rowMicros(), stored.table()))
        .isEqualTo(List.of(7L, 8L, "t"));
    assertThat(codec.read(stored.fields())).isEqualTo(row);
    assertThat(HexFormat.of().formatHex(written.toByteArray()))
        .isEqualTo("02" + VERSION_1.substring(2));
  }

  @Test
  void packetsShareAKeyUntilTheyWouldFillATransaction() throws Exception {
    String third = "x".repeat(BundleWriter.MAX_PENDING_BYTES / 3);
    List<KV<Long, byte[]>> packets = new ArrayList<>();
    try (DoFnTester<String, KV<Long, byte[]>> packer =
        DoFnTester.of(
            new PackFn.Global<>(
                new Packer<String>(
                    new WritePlan(new WriteSettings(), WORDS, false),
                    word -> row(WORDS, word),
                    null)))) {
      for (String word : List.of("a", third, third, third, "b")) {
        packets.addAll(packer.processBundle(word));
      }
    }

    long first = packets.get(0).getKey();
    long second = packets.get(3).getKey();
    assertThat(second).isNotEqualTo(first);
    assertThat(packets).extracting(KV::getKey).containsExactly(first, first, first, second, second);
    assertThat(packets).extracting(PackingTest::onlyWord).startsWith("a").endsWith("b");
  }

  private static String onlyWord(KV<Long, byte[]> packet) {
    PackedRow cursor = new PackedRow(packet.getValue());
    cursor.next();
    String word = new RowCodec(WORDS).read(cursor.fields()).getString(0);
    assertThat(cursor.next()).isFalse();
    return word;
  }
}
