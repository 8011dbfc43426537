package io.qwp.client.check;

import io.qwp.client.error.QwpException;
import io.qwp.client.error.QwpInterruptedException;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One assumption about a server, and the test of it.
 *
 * @param guarantee whether a delivery guarantee depends on it, in which case the run fails if it
 *     does not hold
 */
record Check(String claim, boolean guarantee, Function<Scratch, Finding> trial) {
  /** The outcome of a check, and the explanation to print beside it. */
  record Finding(Verdict verdict, String detail) {
    static Finding holds(String detail) {
      return new Finding(Verdict.HOLDS, detail);
    }

    static Finding broken(String detail) {
      return new Finding(Verdict.BROKEN, detail);
    }

    /**
     * The check was skipped: the server lacks an optional feature, or the check cannot run here.
     */
    static Finding skipped(String why) {
      return new Finding(Verdict.SKIPPED, why);
    }

    static Finding expecting(@Nullable Object expected, @Nullable Object found) {
      return Objects.equals(expected, found)
          ? holds("")
          : broken("expected " + expected + ", but found " + found);
    }
  }

  enum Verdict {
    HOLDS,
    BROKEN,
    SKIPPED
  }

  static Check guarantee(String claim, Function<Scratch, Finding> trial) {
    return new Check(claim, true, trial);
  }

  /**
   * Creates a check that does not fail the run, because the client works without it or only some
   * users need it.
   */
  static Check detail(String claim, Function<Scratch, Finding> trial) {
    return new Check(claim, false, trial);
  }

  Finding run(Scratch scratch) {
    try {
      return trial.apply(scratch);
    } catch (QwpInterruptedException e) {
      throw e;
    } catch (RuntimeException e) {
      return Finding.broken(
          e instanceof QwpException ? String.valueOf(e.getMessage()) : e.toString());
    }
  }
}
