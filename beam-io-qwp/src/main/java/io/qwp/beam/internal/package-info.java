/** What reads and writes have in common. Not API. */
@NullMarked
package io.qwp.beam.internal;

import org.jspecify.annotations.NullMarked;
