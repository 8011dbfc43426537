/** The settings and profiles of the test server. */
@NullMarked
package io.qwp.server.settings;

import org.jspecify.annotations.NullMarked;
