/**
 * The storage and encodings behind column buffers and column views: NULL bitmaps, dictionaries and
 * Gorilla timestamps.
 */
@NullMarked
package io.qwp.client.internal.columns;

import org.jspecify.annotations.NullMarked;
