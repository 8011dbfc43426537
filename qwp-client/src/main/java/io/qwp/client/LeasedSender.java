package io.qwp.client;

import io.qwp.client.pool.internal.Lease;
import io.qwp.client.sender.internal.SenderSession;

/** A sender over a borrowed session. Once it is closed, even the metrics are another borrower's. */
final class LeasedSender extends SessionSender {
  LeasedSender(Lease<SenderSession> lease) {
    super(lease.session(), lease::giveBack);
  }

  @Override
  public SenderMetrics metrics() {
    session();
    return super.metrics();
  }
}
