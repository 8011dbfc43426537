package io.qwp.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.qwp.server.settings.Role;
import io.qwp.server.settings.ServerSettings;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandLineTest {
  @Test
  void defaultsToPort9000AndATemporaryDirectory() {
    assertThat(CommandLine.parse())
        .isEqualTo(new CommandLine(9000, null, ServerSettings.builder().build()));
  }

  @Test
  void readsBothSpellingsOfAValue() {
    String line = "--port=0 --dir a=b --profile Rollback --role Primary-Catchup --engine=k=v=w";
    ServerSettings.Builder settings =
        ServerSettings.builder()
            .role(Role.PRIMARY_CATCHUP)
            .rollback(true)
            .engineProperty("k", "v=w");
    assertThat(CommandLine.parse(line.split(" ")))
        .isEqualTo(new CommandLine(0, Path.of("a=b"), settings.build()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--prot 1 | unknown option '--prot'",
        "--port | --port needs a value",
        "--dir --tls | --dir needs a value",
        "--port 70000 | --port takes a whole number from 0 to 65535, not '70000'",
        "--role leader | --role takes one of [standalone,",
        "--basic-auth admin | --basic-auth takes USER:PASSWORD",
        "--connection-limit 0 | the connection limit must be between 1 and"
      })
  void namesTheFault(String line, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> CommandLine.parse(line.split(" ")))
        .withMessageStartingWith(message);
  }
}
