package io.qwp.client.table.scan.internal;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.qwp.client.table.scan.TailSettings;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReadRequestTest {

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
           ,         ,                     ,                     , false, false, either a table or a query
          t, SELECT 1,                     ,                     , false, false, either a table or a query
          t,         ,                     ,                     , false, true,  needs a continuous read
          t,         , 2024-01-01T00:00:00Z,                     , true,  true,  or at a start time
          t,         , 2024-01-02T00:00:00Z, 2024-01-01T00:00:00Z, false, false, is after the end time
          """)
  void refusesSettingsThatConflict(
      String table,
      String query,
      Instant start,
      Instant end,
      boolean continuous,
      boolean latest,
      String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(
            () ->
                new ReadRequest(
                    table,
                    query,
                    null,
                    List.of(),
                    start,
                    end,
                    continuous,
                    latest,
                    TailSettings.DEFAULT))
        .withMessageContaining(message);
  }
}
