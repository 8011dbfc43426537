package io.qwp.suites.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LedgerTest {
  private final Ledger ledger = new Ledger();

  @ParameterizedTest
  @CsvSource({
    "ACCEPTED,     10, 0, 0",
    "ACCEPTED,      9, 0, 1",
    "ACCEPTED,      0, 0, 1",
    "ACCEPTED,     10, 1, 1",
    "COMMITTING,   10, 0, 0",
    "COMMITTING,    0, 0, 0",
    "COMMITTING,    5, 0, 1",
    "ROLLING_BACK,  0, 0, 0",
    "ROLLING_BACK, 10, 0, 1",
    "WRITING,       1, 0, 1"
  })
  void judgesTenRowsByTheirLastStep(String step, long stored, long wrongSymbols, int faults) {
    ledger.record("WRITING 7 10 -1");
    ledger.record(step + " 7 10 -1");

    assertThat(ledger.faults(Map.of(7L, new Ledger.Stored(stored, wrongSymbols)), Map.of()))
        .hasSize(faults);
  }

  @Test
  void rowsThatNobodyWroteAreAFault() {
    assertThat(ledger.faults(Map.of(7L, new Ledger.Stored(1, 0)), Map.of())).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({"3, 0", "-1, 1"})
  void onlyATransactionWithABadRowMayHaveRowsSetAside(int badRow, int faults) {
    ledger.record("ACCEPTED 7 10 " + badRow);

    assertThat(ledger.faults(Map.of(7L, new Ledger.Stored(9, 0)), Map.of(7L, 1L))).hasSize(faults);
  }
}
