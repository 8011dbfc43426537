package io.qwp.client;

import io.qwp.client.ingress.internal.SenderSession;
import io.qwp.client.pool.Lease;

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
