package io.qwp.benchmarks;

import io.qwp.testkit.HttpSql;
import io.qwp.testkit.ServerProcess;
import io.qwp.testkit.StablePorts;
import java.util.ArrayList;
import java.util.List;

/** The server in its own process. Peers reach the engine's own ports, not the QWP front end. */
public final class BenchServer implements AutoCloseable {
  private static final String HOST = "127.0.0.1:";

  private final int pgPort = StablePorts.next();
  private final int ilpPort = StablePorts.next();
  private final int httpPort = StablePorts.next();
  private final boolean tls;
  private final ServerProcess server;

  /** Only our front end can speak TLS, so the peers never pay for it. */
  public BenchServer(boolean tls) {
    this.tls = tls;
    List<String> flags =
        new ArrayList<>(
            List.of(
                "--pg-port=" + pgPort,
                "--ilp-port=" + ilpPort,
                "--engine-http-port=" + httpPort,
                // QuestDB's own sizes, in place of the small ones that suit tests.
                "--engine=cairo.writer.data.append.page.size=16M",
                "--engine=cairo.wal.writer.data.append.page.size=1M",
                "--engine=cairo.o3.column.memory.size=8M"));
    if (tls) {
      flags.add("--tls");
    }
    server =
        ServerProcess.start(List.of("-Xmx2g", "-XX:+UseParallelGC"), flags.toArray(String[]::new));
  }

  public String qwp() {
    return tls ? "wss::addr=" + server.address() + ";tls_verify=unsafe_off;" : server.url();
  }

  /** Protocol version 3 sends doubles, arrays and decimals in binary. */
  public String ilpTcp() {
    return "tcp::addr=" + HOST + ilpPort + ";protocol_version=3;init_buf_size=1048576;";
  }

  public String ilpHttp(int batchRows) {
    return "http::addr=" + HOST + httpPort + ";auto_flush_rows=" + batchRows + ";";
  }

  /** Binary transfer from the first execution on. The login is QuestDB's published default. */
  public String jdbc() {
    return "jdbc:postgresql://"
        + HOST
        + pgPort
        + "/qdb?user=admin&password=quest&prepareThreshold=-1";
  }

  public String http() {
    return "http://" + HOST + httpPort;
  }

  public HttpSql sql() {
    return () -> HOST + httpPort;
  }

  public ProcessHandle process() {
    return ProcessHandle.of(server.pid()).orElseThrow();
  }

  @Override
  public void close() {
    server.close();
  }
}
