package io.qwp.client.table.write.internal.ledger;

/**
 * A committer's notice that it is about to send the commit frame of one transaction.
 *
 * @param at the server's clock, read after all other traffic on that transaction's connection
 * @param open false once the committer knows that this frame can no longer commit anything
 */
public record Claim(long log, int transaction, ServerClock at, boolean open) {
  public static final Claim NONE = new Claim(0, 0, new ServerClock(0, 0, 0), false);

  public Claim closed() {
    return new Claim(log, transaction, at, false);
  }
}
