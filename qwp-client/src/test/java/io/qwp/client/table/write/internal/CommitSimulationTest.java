package io.qwp.client.table.write.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qwp.client.table.write.internal.SimulatedJob.Hazard;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Runs the commit protocol through seeded orders of events. See {@link SimulatedJob}. */
class CommitSimulationTest {
  private static final int SEEDS = Integer.getInteger("qwp.simulation.seeds", 500);

  private static SimulatedJob.Totals run(
      boolean upserts, Set<Hazard> hazards, Consumer<SimulatedDatabase> flaw) {
    SimulatedJob.Totals totals = new SimulatedJob.Totals();
    for (int seed = 0; seed < SEEDS; seed++) {
      try {
        new SimulatedJob(seed, upserts, hazards, flaw, totals).run();
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError("with seed " + seed, e);
      }
    }
    return totals;
  }

  @Test
  void aPlainTableGetsEachRowOnceThroughEveryHazard() {
    SimulatedJob.Totals totals = run(false, EnumSet.allOf(Hazard.class), database -> {});

    assertThat(totals.waits).isPositive();
    assertThat(totals.lossesFound).isPositive();
  }

  @Test
  void aKeyedTableEndsWithEachKeysLastValueAndNeverWaits() {
    // A commit frame that arrives after a failover can put back an older value.
    Set<Hazard> hazards = EnumSet.complementOf(EnumSet.of(Hazard.LATE_COMMITS));

    SimulatedJob.Totals totals = run(true, hazards, database -> {});

    assertThat(totals.waits).isZero();
    assertThat(totals.lossesFound).isPositive();
  }

  @Test
  void ordinaryFailoversAndServerRestartsNeverWait() {
    assertThat(run(false, Set.of(), database -> {}).waits).isZero();
  }

  @Test
  void withoutClaimsAZombieStoresRowsTwice() {
    Set<Hazard> hazards = EnumSet.of(Hazard.ZOMBIES, Hazard.LATE_COMMITS);

    assertThatThrownBy(() -> run(false, hazards, database -> database.recordsClaims = false))
        .hasStackTraceContaining("stored twice");
  }

  @Test
  void withoutTheWaitALateCommitStoresRowsTwice() {
    Set<Hazard> hazards = EnumSet.of(Hazard.LOST_MESSAGES, Hazard.LATE_COMMITS);

    assertThatThrownBy(
            () ->
                run(
                    false,
                    hazards,
                    database -> database.reportedIdleTimeout = Duration.ofMillis(1)))
        .hasStackTraceContaining("stored twice");
  }
}
