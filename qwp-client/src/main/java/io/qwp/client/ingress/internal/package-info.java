/** The mechanisms of a sender: staging, flush triggers and transaction modes. Not public API. */
@NullMarked
package io.qwp.client.ingress.internal;

import org.jspecify.annotations.NullMarked;
