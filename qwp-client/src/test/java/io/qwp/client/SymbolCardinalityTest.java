package io.qwp.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.qwp.client.codec.ColumnView;
import io.qwp.client.codec.Frame;
import io.qwp.client.codec.SymbolList;
import io.qwp.client.codec.internal.messages.IngressDecoder;
import io.qwp.client.codec.internal.messages.TableBlock;
import io.qwp.client.ingress.Replies;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SymbolCardinalityTest extends SenderTestBase {
  @TempDir private Path directory;

  /** The small queue keeps the sender from running far ahead of this slow server. */
  @ParameterizedTest
  @CsvSource({"sf_max_total_bytes=1m;, 500000", "transaction=on;, 2000000"})
  void aSenderOutlivesTheLimitOfOneConnectionsDictionary(String keys, int mostSymbols) {
    int count = SymbolList.MAX_SIZE + 20_000;
    BitSet seen = new BitSet();
    AtomicInteger largestDictionary = new AtomicInteger();
    server
        .scripted()
        .onConnect(
            peer -> {
              IngressDecoder decoder = new IngressDecoder();
              for (long sequence = 0; ; sequence++) {
                Frame frame = Frame.of(peer.receive());
                assertThat(frame.symbolStart()).isEqualTo(decoder.dictionary().size());
                largestDictionary.accumulateAndGet(frame.symbolEnd(), Math::max);
                decoder
                    .decode(frame.array(), 0, frame.length())
                    .tables()
                    .forEach(block -> markMatches(block, seen));
                if (frame.endsTransaction()) {
                  peer.send(Replies.ok(sequence));
                }
              }
            });

    try (QwpSender sender =
        sender("auto_flush_rows=10000;symbol_dict_reset_threshold=50000;" + keys)) {
      StringBuilder symbol = new StringBuilder();
      for (int id = 0; id < count; id++) {
        symbol.setLength(0);
        sender.table("t").intColumn("id", id).symbol("s", symbol.append(id)).atNow();
      }
    }

    assertThat(seen.cardinality()).isEqualTo(count);
    assertThat(largestDictionary).hasValueLessThan(mostSymbols);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theDictionaryStartsAfreshOnlyBetweenTransactionsAndOnANewConnection(boolean journal) {
    String store = journal ? "sf_durability=memory;sf_dir=" + directory + ";" : "";
    try (QwpSender sender =
        sender(store + "transaction=strict;auto_flush_rows=5;symbol_dict_reset_threshold=10;")) {
      for (long id = 0; id < 90; id++) {
        sender.table("t").longColumn("id", id).symbol("s", "s" + id).atNow();
        if (id % 30 == 29) {
          flushAndDrain(sender);
        }
      }
    }

    assertThat(server.rows("t"))
        .hasSize(90)
        .allMatch(row -> row.get("s").equals("s" + row.get("id")));
    assertThat(server.connections()).isEqualTo(3);
    assertThat(server.commits()).isEqualTo(3);
  }

  @Test
  void anOutagePostponesTheFreshStartAndLosesNothing() {
    try (QwpSender sender = sender("auto_flush_rows=5;symbol_dict_reset_threshold=10;")) {
      startOutage(sender);
      for (long id = 0; id < 100; id++) {
        sender.table("t").longColumn("id", id).symbol("s", "s" + id).atNow();
      }
      server.comeBack();
    }

    assertThat(server.rows("t"))
        .hasSize(100)
        .allMatch(row -> row.get("s").equals("s" + row.get("id")));
  }

  private static void markMatches(TableBlock block, BitSet seen) {
    ColumnView ids = block.columns().get(0);
    ColumnView symbols = block.columns().get(1);
    synchronized (seen) {
      for (int row = 0; row < block.rowCount(); row++) {
        int spelled = 0;
        for (byte digit : symbols.bytes(row)) {
          spelled = 10 * spelled + digit - '0';
        }
        seen.set(ids.getInt(row), spelled == ids.getInt(row));
      }
    }
  }
}
