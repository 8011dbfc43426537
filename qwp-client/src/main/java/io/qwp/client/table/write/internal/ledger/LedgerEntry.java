package io.qwp.client.table.write.internal.ledger;

/** What one committer has recorded about one writer's logs. No other committer changes it. */
public record LedgerEntry(String committer, Claim claim, Progress progress) {}
