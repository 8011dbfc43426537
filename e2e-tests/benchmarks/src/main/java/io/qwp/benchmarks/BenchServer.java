package io.qwp.benchmarks;

import io.qwp.testkit.HttpSql;
import io.qwp.testkit.ServerProcess;
import io.qwp.testkit.StablePorts;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The server in its own process. Peers reach the engine's own ports, not the QWP front end. */
public final class BenchServer implements AutoCloseable {
  private static final String HOST = "127.0.0.1:";

  private final Ports ports;
  private final @Nullable ServerProcess server;

  /** All that another JVM needs to use the server. */
  record Ports(long pid, boolean tls, int qwp, int pg, int ilp, int http) {}

  /** A server that another JVM has started, and will stop. */
  BenchServer(Ports ports) {
    this.ports = ports;
    server = null;
  }

  /** A server for measurements that have no peer. Its idle workers sleep soon, as in the tests. */
  public BenchServer() {
    this(false);
  }

  /**
   * A server whose idle workers poll for as long as QuestDB's do by default. They serve the peers,
   * whose round trips would otherwise be slower. Only our front end can speak TLS, so the peers
   * never pay for it.
   */
  public static BenchServer withDefaultWorkers(boolean tls) {
    return new BenchServer(
        tls,
        "shared.worker.yield.threshold=10",
        "shared.worker.nap.threshold=7000",
        "shared.worker.sleep.threshold=10000");
  }

  private BenchServer(boolean tls, String... engineSettings) {
    int pgPort = StablePorts.next();
    int ilpPort = StablePorts.next();
    int httpPort = StablePorts.next();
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
    Stream.of(engineSettings).forEach(setting -> flags.add("--engine=" + setting));
    if (tls) {
      flags.add("--tls");
    }
    server =
        ServerProcess.start(List.of("-Xmx2g", "-XX:+UseParallelGC"), flags.toArray(String[]::new));
    ports = new Ports(server.pid(), tls, server.port(), pgPort, ilpPort, httpPort);
  }

  Ports ports() {
    return ports;
  }

  public String qwp() {
    String address = "::addr=" + HOST + ports.qwp + ";";
    return ports.tls ? "wss" + address + "tls_verify=unsafe_off;" : "ws" + address;
  }

  /** Protocol version 3 sends doubles, arrays and decimals in binary. */
  public String ilpTcp() {
    return "tcp::addr=" + HOST + ports.ilp + ";protocol_version=3;init_buf_size=1048576;";
  }

  public String ilpHttp(int batchRows) {
    return "http::addr=" + HOST + ports.http + ";auto_flush_rows=" + batchRows + ";";
  }

  /** Binary transfer from the first execution on. The login is QuestDB's published default. */
  public String jdbc() {
    return "jdbc:postgresql://"
        + HOST
        + ports.pg
        + "/qdb?user=admin&password=quest&prepareThreshold=-1";
  }

  public String http() {
    return "http://" + HOST + ports.http;
  }

  public HttpSql sql() {
    return () -> HOST + ports.http;
  }

  public ProcessHandle process() {
    return ProcessHandle.of(ports.pid).orElseThrow();
  }

  @Override
  public void close() {
    if (server != null) {
      server.close();
    }
  }
}
