package io.qwp.beam.internal.write;

import static io.qwp.beam.Pipelines.assertNoStagingTable;
import static io.qwp.beam.Pipelines.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.qwp.beam.WriteResult;
import io.qwp.client.config.QwpConfig;
import io.qwp.client.table.staging.internal.StagingArea;
import io.qwp.client.table.write.BadRowPolicy;
import io.qwp.testkit.FaultProxy;
import io.qwp.testkit.ProxiedFrame;
import io.qwp.testkit.QwpServer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.transforms.DoFnTester;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.transforms.windowing.GlobalWindow;
import org.apache.beam.sdk.transforms.windowing.IntervalWindow;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.Row;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Calls the steps by hand, to produce retries and overlaps that no runner produces on demand. */
@SuppressWarnings("deprecation")
class BundleITCase {
  private static final Schema WORDS = Schema.builder().addStringField("word").build();

  @SuppressWarnings("unchecked")
  private static final Coder<BoundedWindow> WINDOWS =
      (Coder<BoundedWindow>) (Coder<?>) GlobalWindow.Coder.INSTANCE;

  private final QwpServer server = QwpServer.shared();
  private final String table = QwpServer.uniqueTable("bundles");
  private final WriteSettings settings = new WriteSettings();

  @BeforeEach
  void configure() {
    settings.url = QwpConfig.parse(server.url());
    settings.table = table;
  }

  @Test
  void acknowledgedPacketsThatComeAgainInOtherBundlesAreStoredOnce() throws Exception {
    List<KV<Long, byte[]>> packets = List.of(pack("a", "a"), pack("a"), pack("b", "a"));

    try (DoFnTester<KV<Long, byte[]>, Long> first = writer()) {
      assertThat(first.processBundle(packets.subList(0, 2))).containsExactly(3L);
    }
    try (DoFnTester<KV<Long, byte[]>, Long> retry = writer()) {
      retry.processBundle(List.of(packets.get(2), packets.get(0)));
      retry.processBundle(List.of(packets.get(1)));
    }

    assertThat(server.rows(table, "SELECT word, count() FROM " + table + " ORDER BY word"))
        .containsExactly(List.of("a", 4L), List.of("b", 1L));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, StageFn.SMALL_BUNDLE_BYTES})
  void ofAttemptsThatStageTheSameRowsAtOnceOnlyTheOneThatTheRunnerKeptIsStored(int letters)
      throws Exception {
    String twin = "a".repeat(letters);
    StagedWrite.Run run = new StagedWrite.Run();
    List<KV<String, byte[]>> kept = new ArrayList<>();
    try (DoFnTester<String, KV<String, byte[]>> first = stager(run);
        DoFnTester<String, KV<String, byte[]>> backup = stager(run)) {
      for (int row = 0; row < 2; row++) {
        first.processElement(twin);
        backup.processElement(twin);
      }
      first.finishBundle();
      backup.finishBundle();
      first.takeOutputElements();
      kept.addAll(backup.takeOutputElements());
      // The worker whose attempt was dropped goes on to another bundle, which is small.
      kept.addAll(first.processBundle("b"));
    }
    assertThat(server.tableExists(table) ? server.count(table) : 0).isZero();

    assertThat(move(kept)).containsExactly(2L, 1L);
    assertThat(move(kept)).containsExactly(2L, 1L);

    assertThat(server.rows(table, "SELECT word, count() FROM " + table + " ORDER BY word"))
        .containsExactly(List.of(twin, 2L), List.of("b", 1L));
    assertNoStagingTable(server, table);
  }

  @Test
  void smallBundlesAreCommittedTogetherByTheLastStep() throws Exception {
    try (FaultProxy proxy = FaultProxy.to(server)) {
      settings.url = QwpConfig.parse(proxy.url());
      List<KV<String, byte[]>> receipts = new ArrayList<>();
      try (DoFnTester<String, KV<String, byte[]>> stager = stager(new StagedWrite.Run())) {
        for (int bundle = 0; bundle < 40; bundle++) {
          receipts.addAll(stager.processBundle("a", "a"));
        }
      }
      assertThat(proxy.connections()).isZero();

      assertThat(move(receipts)).hasSize(40);

      assertThat(server.count(table)).isEqualTo(80);
      assertThat(proxy.frames()).filteredOn(ProxiedFrame::isCommit).hasSize(1);
    }
  }

  @Test
  void aRestoredJobDoesNotStoreTheSmallBundlesThatItsPredecessorHadMoved() throws Exception {
    List<KV<String, byte[]>> receipts =
        new ArrayList<>(stager(new StagedWrite.Run()).processBundle("a"));
    move(receipts);

    receipts.addAll(stager(new StagedWrite.Run()).processBundle("b"));
    move(receipts);

    assertThat(server.rows(table, "SELECT word FROM " + table + " ORDER BY word"))
        .containsExactly(List.of("a"), List.of("b"));
  }

  @Test
  void eachLaunchOfADataflowTemplateHasItsOwnStagingTables() {
    StagedWrite.Run run = new StagedWrite.Run();
    List<StagingArea> areas =
        Stream.of("monday", "monday", "tuesday")
            .map(job -> PipelineOptionsFactory.fromArgs("--jobId=" + job).as(RunnerOptions.class))
            .map(run::area)
            .toList();

    assertThat(areas.get(0)).isEqualTo(areas.get(1)).isNotEqualTo(areas.get(2));
  }

  @Test
  void aBundleThatFailsEmitsNothingAndIsRolledBackWithoutAWord() throws Exception {
    String[] words = Collections.nCopies(30, "x".repeat(100_000)).toArray(String[]::new);
    try (FaultProxy proxy = FaultProxy.to(server)) {
      settings.url = QwpConfig.parse(proxy.url());
      WriteFn fn = new WriteFn(new WritePlan(settings, WORDS, false));
      DoFnTester<KV<Long, byte[]>, Long> bundle = DoFnTester.of(fn);
      bundle.setCloningBehavior(DoFnTester.CloningBehavior.DO_NOT_CLONE);
      bundle.processElement(pack(words));
      await().until(() -> server.stats().uncommittedRows(table) > 0);

      fn.tearDown();

      await()
          .until(() -> proxy.openConnections() == 0 && server.stats().uncommittedRows(table) == 0);
      assertThat(bundle.peekOutputElements()).isEmpty();
      assertThat(proxy.frames()).noneMatch(ProxiedFrame::isCommit);
      assertThat(server.count(table)).isZero();
    }
  }

  @Test
  void smallBundlesShareTheirConnections() throws Exception {
    try (FaultProxy proxy = FaultProxy.to(server)) {
      settings.url = QwpConfig.parse(proxy.url());
      try (DoFnTester<KV<Long, byte[]>, Long> writer = writer()) {
        for (int bundle = 0; bundle < 40; bundle++) {
          writer.processBundle(List.of(pack("a")));
        }
      }

      assertThat(server.count(table)).isEqualTo(40);
      assertThat(proxy.connections()).isLessThan(10);
    }
  }

  @Test
  void aRowThatTheServerRejectsFailsInItsOwnWindow() throws Exception {
    settings.badRows = BadRowPolicy.SKIP;
    settings.exactlyOnce = false;
    IntervalWindow early =
        new IntervalWindow(new org.joda.time.Instant(0), new org.joda.time.Instant(10));
    IntervalWindow late = new IntervalWindow(early.end(), new org.joda.time.Instant(20));
    try (DoFnTester<KV<Long, byte[]>, Long> writer = writer()) {
      writer.processBundle(List.of(pack("0")));
      writer.startBundle();
      server.execute("ALTER TABLE " + table + " ALTER COLUMN word TYPE LONG");
      server.awaitApplied(table);

      writer.processWindowedElement(pack("1", "two", "3"), early.start(), early);
      writer.processWindowedElement(pack("4", "half a pair: \uD800"), late.start(), late);
      writer.finishBundle();

      assertThat(failures(writer, early))
          .singleElement()
          .satisfies(
              failure -> {
                assertThat(failure.getString(WriteResult.JSON)).contains("\"word\":\"two\"");
                assertThat(failure.getRow(WriteResult.FAILED_ROW)).isNull();
              });
      assertThat(failures(writer, late)).singleElement().asString().contains("surrogate");
      assertThat(writer.peekOutputElements()).containsExactly(2L, 1L);
    }
    assertThat(server.rows(table, "SELECT sum(word) FROM " + table)).containsExactly(List.of(8L));
  }

  @Test
  void aBundleOutlastsAServerRestart() throws Exception {
    try (QwpServer own = QwpServer.start()) {
      settings.url = QwpConfig.parse(own.url());
      try (DoFnTester<KV<Long, byte[]>, Long> writer = writer()) {
        writer.processBundle(List.of(pack("a")));
        writer.processElement(pack("a", "a"));
        own.restart();
        writer.finishBundle();
      }

      assertThat(own.count(table)).isEqualTo(3);
    }
  }

  private DoFnTester<KV<Long, byte[]>, Long> writer() {
    return DoFnTester.of(new WriteFn(new WritePlan(settings, WORDS, false)));
  }

  private DoFnTester<String, KV<String, byte[]>> stager(StagedWrite.Run run) {
    return DoFnTester.of(new StageFn.Global<>(packer(true), run, WINDOWS));
  }

  private List<Long> move(List<KV<String, byte[]>> receipts) throws Exception {
    Iterable<byte[]> all = receipts.stream().map(KV::getValue).toList();
    return DoFnTester.of(new MoveFn(new WritePlan(settings, WORDS, true), WINDOWS))
        .processBundle(List.of(KV.of("", all)));
  }

  private Packer<String> packer(boolean bounded) {
    return new Packer<>(new WritePlan(settings, WORDS, bounded), word -> row(WORDS, word), null);
  }

  private static List<Row> failures(DoFnTester<?, ?> writer, BoundedWindow window) {
    return writer.getMutableOutput(WriteSteps.FAILED).stream()
        .filter(failure -> failure.getWindow().equals(window))
        .map(failure -> failure.getValue())
        .toList();
  }

  private KV<Long, byte[]> pack(String... words) throws Exception {
    try (DoFnTester<String, KV<Long, byte[]>> packer =
        DoFnTester.of(new PackFn.Global<>(packer(false)))) {
      return packer.processBundle(words).get(0);
    }
  }
}
