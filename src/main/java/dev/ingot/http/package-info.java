/** Ingot's own HTTP connections: TLS, proxies, time-outs and retries. */
@NullMarked
package dev.ingot.http;

import org.jspecify.annotations.NullMarked;
