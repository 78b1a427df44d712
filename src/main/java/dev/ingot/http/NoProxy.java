package dev.ingot.http;

import com.google.common.net.InetAddresses;
import java.math.BigInteger;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Matches {@code NO_PROXY}: {@code *}, domains, addresses and networks, with optional ports. */
final class NoProxy {
  private static final Pattern SEPARATOR = Pattern.compile("[,\\s]+");
  private static final Pattern WITH_PORT = Pattern.compile("(\\[.*]|[^:]*):(\\d{1,5})");
  private static final Pattern NETWORK = Pattern.compile("([^/]+)(?:/(\\d{1,3}))?");

  private NoProxy() {}

  static boolean covers(String list, Origin origin) {
    return SEPARATOR
        .splitAsStream(list.toLowerCase(Locale.ROOT))
        .anyMatch(entry -> !entry.isEmpty() && entryCovers(entry, origin));
  }

  private static boolean entryCovers(String entry, Origin origin) {
    Matcher withPort = WITH_PORT.matcher(entry);
    if (withPort.matches()) {
      return Integer.parseInt(withPort.group(2)) == origin.port()
          && entryCovers(withPort.group(1), origin);
    }
    String domain = entry.replaceFirst("^\\*?\\.", "");
    return entry.equals("*")
        || literal(origin.host())
            .map(address -> networkCovers(entry, address))
            .orElseGet(() -> !domain.isEmpty() && ("." + origin.host()).endsWith("." + domain));
  }

  private static boolean networkCovers(String entry, byte[] address) {
    Matcher network = NETWORK.matcher(entry);
    if (!network.matches()) {
      return false;
    }
    int hostBits =
        network.group(2) == null ? 0 : address.length * 8 - Integer.parseInt(network.group(2));
    return literal(network.group(1))
        .filter(start -> start.length == address.length)
        .map(start -> new BigInteger(1, start).xor(new BigInteger(1, address)))
        .filter(difference -> difference.bitLength() <= hostBits)
        .isPresent();
  }

  /** The bytes of an IP address, or empty for a host name. Makes no DNS query. */
  private static Optional<byte[]> literal(String host) {
    return Optional.of(StringUtils.strip(host, "[]"))
        .filter(address -> !address.contains("%")) // A zone may name no interface here.
        .filter(InetAddresses::isInetAddress)
        .map(address -> InetAddresses.forString(address).getAddress());
  }
}
