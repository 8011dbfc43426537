/** Inspects the store-and-forward journals under an {@code sf_dir}. */
@NullMarked
package io.qwp.client.journal;

import org.jspecify.annotations.NullMarked;
