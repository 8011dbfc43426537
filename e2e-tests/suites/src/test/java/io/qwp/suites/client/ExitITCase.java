package io.qwp.suites.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.qwp.client.QwpClient;
import io.qwp.client.QwpSender;
import io.qwp.testkit.QwpServer;
import io.qwp.testkit.ScriptedServer;
import java.io.File;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class ExitITCase {
  @Test
  void anOutageHoldsTheExitOnlyForTheCloseTimeoutAndIsLogged() throws Exception {
    try (ScriptedServer down = ScriptedServer.start().refuseWith(503)) {
      String url = down.url() + "initial_connect_retry=async;close_flush_timeout_millis=50;";
      Process producer = ChildJvm.command(64, Unfinished.class, url).start();
      try {
        assertThat(new String(producer.getErrorStream().readAllBytes(), UTF_8))
            .contains(
                "The JVM exits with flushed rows undelivered", "holds 2 rows that only flush()");
      } finally {
        producer.destroyForcibly();
      }
    }
  }

  @Test
  void anApplicationThatClosesItsClientsCanBeUnloaded() throws Exception {
    WeakReference<ClassLoader> loader = runInItsOwnLoader(QwpServer.shared().url());

    await()
        .atMost(Duration.ofSeconds(30))
        .until(
            () -> {
              System.gc();
              return loader.get() == null;
            });
  }

  /** Writes through a sender and through a pool. */
  public static final class Application implements Consumer<String> {
    @Override
    public void accept(String url) {
      String table = "unloaded_" + System.nanoTime();
      try (QwpSender sender = QwpSender.fromConfig(url);
          QwpClient pool = QwpClient.fromConfig(url);
          QwpSender lease = pool.borrowSender()) {
        sender.table(table).longColumn("n", 1).atNow();
        lease.table(table).longColumn("n", 2).atNow();
      }
    }
  }

  @SuppressWarnings("unchecked")
  private static WeakReference<ClassLoader> runInItsOwnLoader(String url) throws Exception {
    List<URL> classPath = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      classPath.add(Path.of(entry).toUri().toURL());
    }
    try (URLClassLoader loader =
        new URLClassLoader(classPath.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      Object application =
          loader.loadClass(Application.class.getName()).getConstructor().newInstance();
      ((Consumer<String>) application).accept(url);
      return new WeakReference<>(loader);
    }
  }

  static final class Unfinished {
    public static void main(String[] args) {
      QwpSender sender = QwpSender.fromConfig(args[0] + "auto_flush_interval=off;");
      sender.table("t").longColumn("id", 0).atNow();
      sender.flush();
      sender.table("t").longColumn("id", 1).atNow();
      sender.table("t").longColumn("id", 2).atNow();
    }
  }
}
