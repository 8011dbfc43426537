/** The client's entry points: a sender, a query client and a pool of both. */
@NullMarked
package io.qwp.client;

import org.jspecify.annotations.NullMarked;
