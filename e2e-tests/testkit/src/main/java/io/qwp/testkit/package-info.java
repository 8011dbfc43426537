/** Fixtures for tests: a QWP server, a fault proxy and a scripted server. */
@NullMarked
package io.qwp.testkit;

import org.jspecify.annotations.NullMarked;
