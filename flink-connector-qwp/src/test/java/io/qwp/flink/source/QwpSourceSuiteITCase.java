package io.qwp.flink.source;

import io.qwp.client.table.internal.Sql;
import io.qwp.flink.testing.SharedCluster;
import io.qwp.testkit.QwpServer;
import java.net.URL;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.connector.testframe.environment.MiniClusterTestEnvironment;
import org.apache.flink.connector.testframe.external.ExternalContextFactory;
import org.apache.flink.connector.testframe.external.ExternalSystemSplitDataWriter;
import org.apache.flink.connector.testframe.external.source.DataStreamSourceExternalContext;
import org.apache.flink.connector.testframe.external.source.TestingSourceSettings;
import org.apache.flink.connector.testframe.junit.annotations.TestContext;
import org.apache.flink.connector.testframe.junit.annotations.TestEnv;
import org.apache.flink.connector.testframe.junit.annotations.TestSemantics;
import org.apache.flink.connector.testframe.testsuites.SourceTestSuiteBase;
import org.apache.flink.core.execution.CheckpointingMode;

/** Flink's own suite for sources. */
class QwpSourceSuiteITCase extends SourceTestSuiteBase<String> {
  @TestEnv
  MiniClusterTestEnvironment flink =
      new MiniClusterTestEnvironment(SharedCluster.forSuite().withHaLeadershipControl().build());

  @TestSemantics CheckpointingMode[] semantics = {CheckpointingMode.EXACTLY_ONCE};

  @TestContext ExternalContextFactory<TableOfWords> table = name -> new TableOfWords();

  /**
   * The suite expects each write back in order, so each write gets one timestamp, which is never
   * divided between splits.
   */
  static final class TableOfWords implements DataStreamSourceExternalContext<String> {
    private final QwpServer server = QwpServer.shared();
    private final String table = QwpServer.uniqueTable("suite");
    private long time;

    TableOfWords() {
      server.execute(
          "CREATE TABLE "
              + table
              + " (word VARCHAR, ts TIMESTAMP) TIMESTAMP(ts) PARTITION BY DAY WAL");
    }

    @Override
    public Source<String, ?, ?> createSource(TestingSourceSettings settings) {
      return QwpSource.builder()
          .setUrl(server.url())
          .setTable(table)
          .setSplits(4)
          .setParallelHistory(true)
          .setContinuous(settings.getBoundedness() == Boundedness.CONTINUOUS_UNBOUNDED)
          .setPollInterval(Duration.ofMillis(20))
          .build(batch -> batch.column("word")::getString, Types.STRING);
    }

    @Override
    public ExternalSystemSplitDataWriter<String> createSourceSplitDataWriter(
        TestingSourceSettings settings) {
      return new ExternalSystemSplitDataWriter<>() {
        @Override
        public void writeRecords(List<String> words) {
          time++;
          server.execute(
              words.stream()
                  .map(word -> "(" + Sql.literal(word) + ", " + time + ")")
                  .collect(Collectors.joining(",", "INSERT INTO " + table + " VALUES ", "")));
        }

        @Override
        public void close() {}
      };
    }

    @Override
    public List<String> generateTestData(TestingSourceSettings settings, int split, long seed) {
      return new Random(seed).longs(100).mapToObj(Long::toHexString).toList();
    }

    @Override
    public TypeInformation<String> getProducedType() {
      return Types.STRING;
    }

    @Override
    public List<URL> getConnectorJarPaths() {
      return List.of();
    }

    @Override
    public void close() {}
  }
}
