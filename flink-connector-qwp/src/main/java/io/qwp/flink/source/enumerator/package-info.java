/** Plans splits and hands them out in time order. */
@NullMarked
package io.qwp.flink.source.enumerator;

import org.jspecify.annotations.NullMarked;
