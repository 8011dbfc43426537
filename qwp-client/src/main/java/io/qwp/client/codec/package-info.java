/**
 * Columns in memory: result batches and rows to read, and table buffers and frames to write.
 * Nothing here does I/O or starts a thread.
 */
@NullMarked
package io.qwp.client.codec;

import org.jspecify.annotations.NullMarked;
