package io.qwp.flink.sink;

import io.qwp.client.table.schema.Column;
import io.qwp.client.table.schema.ColumnType;
import io.qwp.client.table.write.RowSerializer;
import io.qwp.client.table.write.RowWriter;
import io.qwp.flink.testing.SharedCluster;
import io.qwp.testkit.QwpServer;
import java.net.URL;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.testframe.environment.MiniClusterTestEnvironment;
import org.apache.flink.connector.testframe.external.ExternalContextFactory;
import org.apache.flink.connector.testframe.external.ExternalSystemDataReader;
import org.apache.flink.connector.testframe.external.sink.DataStreamSinkV2ExternalContext;
import org.apache.flink.connector.testframe.external.sink.TestingSinkSettings;
import org.apache.flink.connector.testframe.junit.annotations.TestContext;
import org.apache.flink.connector.testframe.junit.annotations.TestEnv;
import org.apache.flink.connector.testframe.junit.annotations.TestSemantics;
import org.apache.flink.connector.testframe.testsuites.SinkTestSuiteBase;
import org.apache.flink.core.execution.CheckpointingMode;

/** Flink's own suite for sinks. */
class QwpSinkSuiteITCase extends SinkTestSuiteBase<String> {
  @TestEnv
  MiniClusterTestEnvironment flink =
      new MiniClusterTestEnvironment(SharedCluster.forSuite().build());

  @TestSemantics
  CheckpointingMode[] semantics = {CheckpointingMode.EXACTLY_ONCE, CheckpointingMode.AT_LEAST_ONCE};

  @TestContext ExternalContextFactory<TableOfWords> table = name -> new TableOfWords();

  private static final class Words implements RowSerializer<String> {
    private static final long serialVersionUID = 1L;

    @Override
    public List<Column> fields() {
      return List.of(new Column("word", ColumnType.VARCHAR));
    }

    @Override
    public void serialize(String word, RowWriter row) {
      row.putString(0, word);
    }
  }

  static final class TableOfWords implements DataStreamSinkV2ExternalContext<String> {
    private final QwpServer server = QwpServer.shared();
    private final String table = QwpServer.uniqueTable("suite");

    @Override
    public Sink<String> createSink(TestingSinkSettings settings) {
      return QwpSink.<String>builder()
          .setUrl(server.url())
          .setTable(table)
          .setSerializer(new Words())
          .setDeliveryGuarantee(DeliveryGuarantee.valueOf(settings.getCheckpointingMode().name()))
          .build();
    }

    /** The suite appends what each poll gives, so each row is given once. */
    @Override
    public ExternalSystemDataReader<String> createSinkDataReader(TestingSinkSettings settings) {
      List<String> given = new ArrayList<>();
      return new ExternalSystemDataReader<>() {
        @Override
        public List<String> poll(Duration timeout) {
          if (!server.tableExists(table)) {
            return List.of();
          }
          List<String> fresh = new ArrayList<>();
          server
              .rows(table, "SELECT word FROM " + table)
              .forEach(row -> fresh.add((String) row.get(0)));
          given.forEach(fresh::remove);
          given.addAll(fresh);
          return fresh;
        }

        @Override
        public void close() {}
      };
    }

    @Override
    public List<String> generateTestData(TestingSinkSettings settings, long seed) {
      return new Random(seed).longs(200).mapToObj(Long::toHexString).toList();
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
