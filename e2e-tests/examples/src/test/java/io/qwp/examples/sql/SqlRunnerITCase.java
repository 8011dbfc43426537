package io.qwp.examples.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.qwp.examples.Failures;
import java.io.ByteArrayOutputStream;
import org.junit.jupiter.api.Test;

class SqlRunnerITCase {
  @Test
  void aFailedJobEndsTheScriptWithItsCause() {
    String script =
        """
        SELECT 'before; it' AS word;
        SET 'execution.checkpointing.interval' = '1s';
        CREATE TABLE nowhere (n INT) WITH ('connector' = 'blackhole');
        INSERT INTO nowhere SELECT CAST(s AS INT) FROM (VALUES ('1'), ('two')) AS t(s);
        SELECT 'after' AS word;
        """;
    ByteArrayOutputStream output = new ByteArrayOutputStream();

    Throwable failure = catchThrowable(() -> SqlRunner.run(script, output));

    assertThat(Failures.causeChain(failure))
        .contains("Caused by: java.lang.NumberFormatException", "two");
    assertThat(output.toString(UTF_8)).contains("before; it").doesNotContain("after");
  }
}
