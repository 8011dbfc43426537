/**
 * The client's exceptions. All are unchecked, and extend {@link io.qwp.client.error.QwpException}.
 */
@NullMarked
package io.qwp.client.error;

import org.jspecify.annotations.NullMarked;
