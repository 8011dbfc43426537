package outside;

import io.qwp.flink.source.QwpSource;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;

public final class Main {
  public static void main(String[] args) throws Exception {
    String url = args[0];
    String table = args[1];
    Configuration config = new Configuration();
    config.setString("rest.bind-address", "127.0.0.1");
    config.setString("jobmanager.bind-host", "127.0.0.1");
    config.setString("taskmanager.bind-host", "127.0.0.1");
    StreamExecutionEnvironment env = StreamExecutionEnvironment.createLocalEnvironment(1, config);

    StreamTableEnvironment tables = StreamTableEnvironment.create(env);
    tables.executeSql(
        "CREATE TABLE %s (sym STRING, size BIGINT) WITH ('connector' = 'qwp', 'url' = '%s')"
            .formatted(table, url));
    tables.executeSql("INSERT INTO " + table + " VALUES ('ETH-USD', 3)").await();

    QwpSource<Row> source = QwpSource.builder().setUrl(url).setTable(table).buildRows();
    env.fromSource(source, WatermarkStrategy.noWatermarks(), table)
        .map(row -> "read " + row.getField("sym") + " " + row.getField("size"))
        .print();
    env.execute();
  }
}
