package dev.ingot.verify.fleet;

import com.google.common.base.Strings;
import dev.ingot.system.Failure;
import dev.ingot.system.Text;
import dev.ingot.yaml.Scalars;
import dev.ingot.yaml.TextFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads names as Slurm writes them, {@code node[01-08,12],login}, or a {@code ^FILE} that lists
 * them.
 */
final class HostList {
  private static final int MAX_HOSTS = 10_000;
  private static final int MAX_NAME_CHARS = 253;
  private static final int MAX_FILE_MEGABYTES = 4;

  /** It never starts with "-", and means nothing to the shell of a ProxyCommand. */
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9_][A-Za-z0-9_.-]*+");

  private static final Pattern IPV6 =
      Pattern.compile("\\[?((?:[0-9A-Fa-f]{0,4}:){2,7}[0-9A-Fa-f.]{0,15})]?");
  private static final Pattern RANGE = Pattern.compile("([0-9]{1,18})(?:-([0-9]{1,18}))?");
  private static final Pattern ITEM = Pattern.compile("(?:[^\\[,\\h\\v]++|\\[[^]]*+]?+)++");

  private final Set<String> names = new LinkedHashSet<>();

  private HostList() {}

  /** Each name once, in the order given. Never empty. */
  static List<String> read(String text, Consumer<String> warnings) {
    HostList list = new HostList();
    if (text.startsWith("^")) {
      list.addFile(text.substring(1), warnings);
    } else {
      list.addLine(text);
    }
    if (list.names.isEmpty()) {
      throw Failure.input("it names no host");
    }
    return List.copyOf(list.names);
  }

  private void addFile(String file, Consumer<String> warnings) {
    byte[] bytes = TextFile.bytes(Path.of(file), file, MAX_FILE_MEGABYTES);
    List<String> lines = TextFile.decode(bytes, file, warnings).lines().toList();
    for (int i = 0; i < lines.size(); i++) {
      // MPI's host files say how many ranks a host takes.
      String line =
          lines.get(i).replaceFirst("#.*", "").replaceAll("\\b(?:max[-_])?slots=[0-9]+", "");
      try {
        addLine(line);
      } catch (Failure e) {
        throw Failure.input("%s:%d: %s".formatted(file, i + 1, e.getMessage()));
      }
    }
  }

  private void addLine(String line) {
    ITEM.matcher(line)
        .results()
        .map(MatchResult::group)
        .forEach(
            item -> {
              Matcher address = IPV6.matcher(item);
              if (address.matches()) {
                add(address.group(1));
              } else {
                expand(item).forEach(this::add);
              }
            });
  }

  private void add(String name) {
    names.add(name);
    checkCount(names.size());
  }

  private static List<String> expand(String item) {
    List<String> names = List.of("");
    // Text and the content of brackets alternate.
    String[] parts = item.split("[\\[\\]]", -1);
    if (!NAME.matcher(item.replaceAll("\\[[^\\[\\]]*+]", "0")).matches()
        || parts.length > MAX_NAME_CHARS) {
      throw notAName(item);
    }
    for (int i = 0; i < parts.length; i++) {
      List<String> endings = i % 2 == 0 ? List.of(parts[i]) : numbers(parts[i]);
      checkCount((long) names.size() * endings.size());
      if (names.get(0).length() + endings.get(0).length() > MAX_NAME_CHARS) {
        throw notAName(item);
      }
      names = names.stream().flatMap(start -> endings.stream().map(start::concat)).toList();
    }
    return names;
  }

  private static List<String> numbers(String ranges) {
    List<String> numbers = new ArrayList<>();
    for (String text : ranges.split(",", -1)) {
      Matcher range =
          Scalars.matching(text.strip(), RANGE.pattern(), "a number or a range, such as 01-08");
      long first = Long.parseLong(range.group(1));
      long last = range.group(2) == null ? first : Long.parseLong(range.group(2));
      if (last < first) {
        throw Failure.input("the range %s runs backwards".formatted(range.group()));
      }
      checkCount(numbers.size() + last - first + 1);
      for (long number = first; number <= last; number++) {
        numbers.add(Strings.padStart(Long.toString(number), range.group(1).length(), '0'));
      }
    }
    return numbers;
  }

  private static void checkCount(long count) {
    if (count > MAX_HOSTS) {
      throw Failure.input("more than the limit of 10,000 hosts. Verify them in parts");
    }
  }

  private static Failure notAName(String item) {
    return Failure.input(
        "\"%s\" is not a host name, or a range such as node[01-08,12]"
            .formatted(Text.shorten(item, 80)));
  }
}
