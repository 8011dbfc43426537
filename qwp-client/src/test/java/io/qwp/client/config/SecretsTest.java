package io.qwp.client.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.client.error.QwpConfigException;
import io.qwp.testkit.Environment;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest {
  private static final String SECRET = "hunter2";
  private static final String USER = "ws::addr=db;username=app;";

  @TempDir Path directory;

  @Test
  void aReferenceStaysOneAndIsResolvedEachTime() throws IOException {
    QwpConfig config = QwpConfig.parse("ws::addr=db;user=${env:QWP_USER};pass= ${ FILE : pw } ;");
    try (Environment ignored =
        Environment.with(Map.of("QWP_USER", "app", "QWP_SECRETS_DIR", directory.toString()))) {
      Files.writeString(directory.resolve("pw"), "\uFEFF" + SECRET + "\r\n");
      assertThat(config.resolve(Keys.USERNAME)).isEqualTo("app");
      assertThat(config.resolve(Keys.PASSWORD)).isEqualTo(SECRET);
      assertThat(serialized(config)).doesNotContain(SECRET);

      Files.writeString(directory.resolve("pw"), "${env:QWP_USER}");
      assertThat(config.resolve(Keys.PASSWORD)).isEqualTo("${env:QWP_USER}");
    }
    assertThat(config)
        .hasToString("ws::addr=db:9000;username=${env:QWP_USER};password=${file:pw};");
  }

  @ParameterizedTest
  @ValueSource(strings = {"HOME", "QDB_CLIENT_CONF", "qwp_password", ""})
  void onlyVariablesThatStartWithQwpCanBeNamed(String name) {
    assertThatThrownBy(() -> QwpConfig.parse(USER + "password=${env:" + name + "};"))
        .hasMessageContaining("starts with QWP_");
  }

  @Test
  void onlyFilesUnderTheDirectoryResolve() throws IOException {
    Path outside = Files.writeString(directory.resolve("outside"), SECRET);
    Path secrets = Files.createDirectory(directory.resolve("secrets"));
    Files.createSymbolicLink(secrets.resolve("escape"), outside);
    // A mounted Kubernetes secret is a link into a subdirectory.
    Path data = Files.createDirectory(secrets.resolve("..data"));
    Files.createSymbolicLink(
        secrets.resolve("pw"), Files.writeString(data.resolve("pw"), "inside"));

    assertThatThrownBy(() -> passwordIn("pw")).hasMessageContaining("set QWP_SECRETS_DIR");
    try (Environment ignored = Environment.with(Map.of("QWP_SECRETS_DIR", secrets.toString()))) {
      assertThat(passwordIn("pw")).isEqualTo("inside");
      for (String name : List.of("../outside", outside.toString(), "escape", "..data", "none")) {
        assertThatThrownBy(() -> passwordIn(name))
            .hasMessageContaining("no such file under QWP_SECRETS_DIR");
      }
    }
  }

  @Test
  void aSecretInTheVariableStaysThereAndGoesOnlyToItsAddresses() throws IOException {
    assertThatThrownBy(QwpConfig::fromEnv).hasMessageContaining("QDB_CLIENT_CONF is not set");
    QwpConfig config;
    try (Environment ignored =
        Environment.with(Map.of("QDB_CLIENT_CONF", USER + "password=" + SECRET))) {
      config = QwpConfig.fromEnv().with(Keys.AUTO_FLUSH_ROWS, 5);
      assertThat(config.resolve(Keys.PASSWORD)).isEqualTo(SECRET);
      assertThat(serialized(config)).contains("app").doesNotContain(SECRET);
      assertThatThrownBy(() -> config.with(Keys.ADDR, "other").resolve(Keys.PASSWORD))
          .hasMessageContaining("has no password for other:9000");
    }
    assertThatThrownBy(() -> config.resolve(Keys.PASSWORD))
        .hasMessageContaining("QDB_CLIENT_CONF is not set in this process");
  }

  @Test
  void aReferenceInAnotherKeyIsRefused() {
    assertThatThrownBy(() -> QwpConfig.parse("ws::addr=db;sf_dir=${env:QWP_HOME}/journal;"))
        .hasMessageContaining("the value of sf_dir holds a reference");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ws::addr=db;pasword=hunter2;",
        "ws::addr=db;secret = hunter2",
        "ws::addr=db;pasword:hunter2;",
        "ws::addr=db;pasword hunter2==;",
        "ws::addr=db,pasword=hunter2;",
        "ws::addr=db;zone=a pasword=hunter2;",
        "ws::addr=db;sf_dir=/a,secret=hunter2;",
        "ws::addr=db;auto_flush=on pasword=hunter2;",
        "udp::addr=db;pasword=hunter2;"
      })
  void noMessageRepeatsTheValueOfAnUnknownKey(String text) {
    assertThatThrownBy(() -> QwpConfig.parse(text))
        .isInstanceOf(QwpConfigException.class)
        .hasNoCause()
        .hasMessageNotContaining(SECRET);
  }

  private static String passwordIn(String file) {
    return QwpConfig.parse(USER + "password=${file:" + file + "};").resolve(Keys.PASSWORD);
  }

  private static String serialized(QwpConfig config) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(config);
    }
    return bytes.toString(ISO_8859_1);
  }
}
