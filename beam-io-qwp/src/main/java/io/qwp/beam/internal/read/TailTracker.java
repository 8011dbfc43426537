package io.qwp.beam.internal.read;

import org.apache.beam.sdk.transforms.splittabledofn.RestrictionTracker;
import org.apache.beam.sdk.transforms.splittabledofn.SplitResult;
import org.jspecify.annotations.Nullable;

/**
 * Tracks a continuous read. The read can be checkpointed after any claim, but cannot be split
 * between workers.
 */
final class TailTracker extends RestrictionTracker<TailState, TailState>
    implements RestrictionTracker.HasProgress {
  private final boolean endless;
  private TailState state;

  TailTracker(TailState state) {
    this.state = state;
    this.endless = state.position() != null && state.position().isEndless();
  }

  /** Claims all rows before the given position. */
  @Override
  public boolean tryClaim(TailState next) {
    if (state.position() == null) {
      return false;
    }
    state = next;
    return true;
  }

  @Override
  public TailState currentRestriction() {
    return state;
  }

  @Override
  public @Nullable SplitResult<TailState> trySplit(double fractionOfRemainder) {
    if (fractionOfRemainder > 0 || state.position() == null) {
      return null;
    }
    TailState residual = state;
    state = TailState.DONE;
    return SplitResult.of(state, residual);
  }

  @Override
  public void checkDone() {
    if (state.position() != null) {
      throw new IllegalStateException(
          "The " + state.position() + " was left without a checkpoint.");
    }
  }

  @Override
  public IsBounded isBounded() {
    return endless ? IsBounded.UNBOUNDED : IsBounded.BOUNDED;
  }

  @Override
  public Progress getProgress() {
    return Progress.from(0, (double) state.rowsAhead());
  }
}
