/** A development server: the QuestDB 9.3.4 engine behind a QWP front end, on loopback only. */
@NullMarked
package io.qwp.server;

import org.jspecify.annotations.NullMarked;
