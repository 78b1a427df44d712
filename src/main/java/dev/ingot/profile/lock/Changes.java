package dev.ingot.profile.lock;

import dev.ingot.system.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Words the difference between two locks. */
final class Changes {

  private Changes() {}

  static List<String> between(Lock old, Lock now) {
    List<String> lines = new ArrayList<>();
    if (!old.base().equals(now.base())) {
      lines.add("~ base %s -> %s".formatted(base(old), base(now)));
    }
    lines.addAll(ofPins("package", old.packages(), now.packages()));
    lines.addAll(ofPins("pip", old.pip(), now.pip()));
    return lines;
  }

  static List<String> ofRequests(List<String> old, List<String> now) {
    return Stream.concat(
            old.stream().filter(line -> !now.contains(line)).map(line -> "- " + line),
            now.stream().filter(line -> !old.contains(line)).map(line -> "+ " + line))
        .map(Text::oneLine)
        .toList();
  }

  private static List<String> ofPins(String kind, List<String> oldPins, List<String> newPins) {
    Map<String, String> old = versions(oldPins);
    Map<String, String> now = versions(newPins);
    Set<String> names = new TreeSet<>(old.keySet());
    names.addAll(now.keySet());
    List<String> lines = new ArrayList<>();
    for (String name : names) {
      String before = old.get(name);
      String after = now.get(name);
      if (before == null) {
        lines.add("+ %s %s %s".formatted(kind, name, after));
      } else if (after == null) {
        lines.add("- %s %s %s".formatted(kind, name, before));
      } else if (!before.equals(after)) {
        lines.add("~ %s %s %s -> %s".formatted(kind, name, before, after));
      }
    }
    return lines;
  }

  /** rpm can hold several versions of one name. */
  private static Map<String, String> versions(List<String> pins) {
    return pins.stream()
        .collect(
            Collectors.toMap(
                Lock::nameOf,
                pin -> pin.substring(pin.lastIndexOf('=') + 1),
                (a, b) -> a + ", " + b));
  }

  private static String base(Lock lock) {
    return lock.base().map(Lock.Base::toString).orElse("bootstrap");
  }
}
