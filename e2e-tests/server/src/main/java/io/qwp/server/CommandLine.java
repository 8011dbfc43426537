package io.qwp.server;

import io.qwp.server.settings.AckCoalescing;
import io.qwp.server.settings.Profile;
import io.qwp.server.settings.Role;
import io.qwp.server.settings.ServerSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The arguments of {@link ServerCommand}. */
record CommandLine(int port, @Nullable Path directory, ServerSettings settings) {
  static final String USAGE =
      """
      Runs the QuestDB 9.3.4 engine behind a QWP front end, on 127.0.0.1.

        --port N                    QWP, /exec and the web console (9000; 0 takes a free port)
        --dir D                     the database (a temporary directory, deleted on exit)
        --profile P                 the server to stand in for:
                                      released    QuestDB 10.0 to 10.2 (the default)
                                      adaptive    10.2 with local durable acknowledgements
                                      enterprise  replicated ones, after a throttled upload
                                      rollback    the pull request that adds rollback
        --upload-window-ms N        after --profile enterprise (10000)
        --udp-port N                also receive QWP datagrams
        --pg-port N                 also serve the PostgreSQL protocol
        --ilp-port N                also serve ILP over TCP
        --engine-http-port N        the engine's own HTTP port (a free one)
        --max-uncommitted-rows N    the row cap of a transaction (1000000)
        --max-frame-bytes N         the largest message accepted (2097138)
        --query-timeout-ms N        (60000)
        --idle-timeout-ms N         (300000)
        --connection-limit N        (256)
        --role R                    standalone, primary, replica or primary-catchup
        --zone Z                    the zone that the server names
        --ack-coalescing C          none, full or varied (varied)
        --no-auto-create            do not create missing tables and columns
        --durable-acks              grant both tiers of durable acknowledgements
        --read-only                 refuse QWP writes
        --tls                       speak TLS with a self-signed certificate
        --basic-auth USER:PASSWORD  require a login
        --bearer-token T            require a token
        --engine KEY=VALUE          a key of QuestDB's server.conf
      """;

  /**
   * Parses {@code --flag value} and {@code --flag=value}. A bad argument throws
   * IllegalArgumentException.
   */
  static CommandLine parse(String... args) {
    int port = 9000;
    Path directory = null;
    ServerSettings.Builder settings = ServerSettings.builder();
    Deque<String> rest = new ArrayDeque<>(List.of(args));
    while (!rest.isEmpty()) {
      String[] parts = rest.pop().split("=", 2);
      if (parts.length == 2) {
        rest.push(parts[1]);
      }
      Flag flag = new Flag(parts[0], rest);
      switch (flag.name) {
        case "--port" -> port = flag.port();
        case "--dir" -> directory = Path.of(flag.text());
        default -> apply(flag, settings);
      }
    }
    return new CommandLine(port, directory, settings.build());
  }

  private static void apply(Flag flag, ServerSettings.Builder settings) {
    switch (flag.name) {
      case "--profile" -> settings.profile(flag.oneOf(Profile.values()));
      case "--upload-window-ms" -> settings.uploadWindow(Duration.ofMillis(flag.integer()));
      case "--udp-port" -> settings.udp(true).udpPort(flag.port());
      case "--pg-port" -> listen(settings, "pg", flag);
      case "--ilp-port" -> listen(settings, "line.tcp", flag);
      case "--engine-http-port" -> listen(settings, "http", flag);
      case "--max-uncommitted-rows" -> settings.maxUncommittedRows(flag.number(Long.MAX_VALUE));
      case "--max-frame-bytes" -> settings.maxFrameBytes(flag.integer());
      case "--query-timeout-ms" -> settings.queryTimeout(Duration.ofMillis(flag.integer()));
      case "--idle-timeout-ms" -> settings.idleTimeout(Duration.ofMillis(flag.integer()));
      case "--connection-limit" -> settings.connectionLimit(flag.integer());
      case "--role" -> settings.role(flag.oneOf(Role.values()));
      case "--zone" -> settings.zone(flag.text());
      case "--ack-coalescing" -> settings.ackCoalescing(flag.oneOf(AckCoalescing.values()));
      case "--no-auto-create" -> settings.autoCreate(false);
      case "--durable-acks" -> settings.durableAcks(true);
      case "--read-only" -> settings.readOnly(true);
      case "--tls" -> settings.tls(true);
      case "--bearer-token" -> settings.bearerToken(flag.text());
      case "--basic-auth" -> {
        String[] login = flag.pair(":", "USER:PASSWORD");
        settings.basicAuth(login[0], login[1]);
      }
      case "--engine" -> {
        String[] property = flag.pair("=", "KEY=VALUE");
        settings.engineProperty(property[0], property[1]);
      }
      default -> throw new IllegalArgumentException("unknown option '" + flag.name + "'");
    }
  }

  private static void listen(ServerSettings.Builder settings, String service, Flag flag) {
    settings
        .engineProperty(service + ".enabled", "true")
        .engineProperty(service + ".net.bind.to", EmbeddedServer.HOST + ':' + flag.port());
  }

  private record Flag(String name, Deque<String> rest) {
    String text() {
      String value = rest.poll();
      if (value == null || value.isBlank() || value.startsWith("--")) {
        throw new IllegalArgumentException(name + " needs a value");
      }
      return value;
    }

    int port() {
      return (int) number(65_535);
    }

    int integer() {
      return (int) number(Integer.MAX_VALUE);
    }

    long number(long max) {
      String text = text().strip();
      if (!text.matches("\\d{1,18}") || Long.parseLong(text) > max) {
        throw expected("a whole number from 0 to " + max, text);
      }
      return Long.parseLong(text);
    }

    String[] pair(String separator, String form) {
      String[] parts = text().split(separator, 2);
      if (parts.length < 2) {
        throw new IllegalArgumentException(name + " takes " + form);
      }
      return parts;
    }

    <E extends Enum<E>> E oneOf(E[] choices) {
      String text = text();
      String wanted = text.strip().replace('-', '_').toUpperCase(Locale.ROOT);
      return Arrays.stream(choices)
          .filter(choice -> choice.name().equals(wanted))
          .findFirst()
          .orElseThrow(
              () -> expected("one of " + Arrays.toString(choices).toLowerCase(Locale.ROOT), text));
    }

    private IllegalArgumentException expected(String what, String given) {
      return new IllegalArgumentException(name + " takes " + what + ", not '" + given + "'");
    }
  }
}
