package io.qwp.client.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.client.QwpQueryClient;
import io.qwp.testkit.ScriptedServer;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import java.util.function.ToIntFunction;
import org.junit.jupiter.api.Test;

/** A platform on which zstd does not load can use everything but compressed results. */
class LazyZstdTest {
  @Test
  void onlyACompressedBatchNeedsZstd() throws Exception {
    try (WithoutZstd loader = new WithoutZstd()) {
      assertThat(countRows(loader, "egress/all-types.json")).isPositive();
      assertThatThrownBy(() -> countRows(loader, "egress/zstd-all-types.json"))
          .isInstanceOf(NoClassDefFoundError.class)
          .hasMessageContaining("zstd");
    }
  }

  /** Runs a query that is answered with the messages of a recorded conversation. */
  @SuppressWarnings("unchecked")
  private static int countRows(ClassLoader loader, String vector) throws Exception {
    List<byte[]> messages = VectorFiles.frames(VectorFiles.read(vector).get("frames"));
    try (ScriptedServer server =
        ScriptedServer.start()
            .greeting(messages.get(0))
            .onConnect(
                peer -> {
                  peer.receive();
                  messages.stream().skip(1).forEach(peer::send);
                  peer.awaitClosed();
                })) {
      Object reader = loader.loadClass(Reader.class.getName()).getConstructor().newInstance();
      return ((ToIntFunction<String>) reader).applyAsInt(server.url() + "compression=auto;");
    }
  }

  /** Runs inside the class loader. */
  public static final class Reader implements ToIntFunction<String> {
    @Override
    public int applyAsInt(String url) {
      try (QwpQueryClient client = QwpQueryClient.fromConfig(url)) {
        return client.query("select").toList().size();
      }
    }
  }

  /** Loads the client afresh, and hides zstd from it. */
  private static final class WithoutZstd extends URLClassLoader {
    WithoutZstd() {
      super(
          new URL[] {location(QwpQueryClient.class), location(Reader.class)},
          Reader.class.getClassLoader());
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve)
        throws ClassNotFoundException {
      if (name.startsWith("com.github.luben.zstd.")) {
        throw new ClassNotFoundException(name);
      }
      if (!name.startsWith("io.qwp.client.")) {
        return super.loadClass(name, resolve);
      }
      Class<?> loaded = findLoadedClass(name);
      return loaded != null ? loaded : findClass(name);
    }

    private static URL location(Class<?> type) {
      return type.getProtectionDomain().getCodeSource().getLocation();
    }
  }
}
