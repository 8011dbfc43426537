package io.qwp.client;

import io.qwp.client.pool.internal.Lease;
import io.qwp.client.sender.internal.SenderSession;

/**
 * A sender over a borrowed session. After it is closed, even its metrics fail, since the session
 * has a new borrower.
 */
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
