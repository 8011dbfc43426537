/** What the delivery loop asks of its callers: how to retry, and who receives rejected rows. */
@NullMarked
package io.qwp.client.ingress.internal;

import org.jspecify.annotations.NullMarked;
