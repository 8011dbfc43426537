/** The client's exceptions, all unchecked and all a {@link io.qwp.client.error.QwpException}. */
@NullMarked
package io.qwp.client.error;

import org.jspecify.annotations.NullMarked;
