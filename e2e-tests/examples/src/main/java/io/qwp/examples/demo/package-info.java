/** The demo: trades are written through a failure, read back and compared. */
@NullMarked
package io.qwp.examples.demo;

import org.jspecify.annotations.NullMarked;
