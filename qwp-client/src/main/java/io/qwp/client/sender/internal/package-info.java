/** The mechanisms of a sender: staged rows, flush triggers and transaction modes. */
@NullMarked
package io.qwp.client.sender.internal;

import org.jspecify.annotations.NullMarked;
