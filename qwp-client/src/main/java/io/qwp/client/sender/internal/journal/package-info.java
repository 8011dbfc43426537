/** Opens a sender's journal, and drains the journals that other senders have left behind. */
@NullMarked
package io.qwp.client.sender.internal.journal;

import org.jspecify.annotations.NullMarked;
