package io.qwp.client.sender.internal;

/** {@code transaction=off}: every flush commits. */
final class AutoCommit implements CommitMode {
  private final BatchPublisher publisher;

  AutoCommit(BatchPublisher publisher) {
    this.publisher = publisher;
  }

  @Override
  public void autoFlush() {
    commit();
  }

  @Override
  public long commit() {
    return publisher.rows().rowCount() == 0 ? -1 : publisher.publish(publisher.encode(false));
  }

  @Override
  public boolean tryCommitEarly() {
    commit();
    return true;
  }

  /**
   * Always throws. Dropping only the staged rows would look like a rollback, although earlier
   * flushes are already committed.
   */
  @Override
  public void rollback() {
    throw SenderBackend.noTransaction();
  }

  @Override
  public void reset() {
    publisher.rows().discard();
  }
}
