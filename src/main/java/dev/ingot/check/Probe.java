package dev.ingot.check;

import dev.ingot.system.Resources;
import dev.ingot.system.Sh;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The POSIX {@code sh} fragments that collect a check's evidence.
 *
 * @param cards what it needs. They are surveyed on the machine and given to the image, and a
 *     failure on a machine that has fewer is the host's
 */
public record Probe(
    Map<Scope, String> fragments, Optional<Accelerator> cards, Set<Option> options) {
  /** Where a fragment runs. With no image, or on a machine booted from it, all are one. */
  public enum Scope {
    /** Outside the image: the survey of {@link Probe#cards}. */
    CARDS,
    /** Outside the image. Only fixed code with validated values may run here. */
    MACHINE,
    IMAGE
  }

  /** What few probes ask for. */
  public enum Option {
    /** The image gets as many cards as it needs, and no more. */
    NO_SPARE_CARDS,
    /** It may print a whole log, to be read with {@link Output#forEachLine}. */
    LONG_OUTPUT,
    /** It must see every file, whoever the image's user is. In a container it runs as root. */
    AS_ROOT,
    /** It gives up at the check's timeout, and gets a little longer to say so. */
    KEEPS_ITS_OWN_TIME,
    /** It looks for what the other checks may cause, and so waits for them. */
    LAST,
    /** What it prints may be private to the image, so a report holds only what its judge quotes. */
    PRIVATE_OUTPUT,
    /** It looks at what a boot changes, so beside a VM it runs in a container. */
    BEFORE_BOOT
  }

  public static Probe inImage(String script) {
    return new Probe(Map.of(Scope.IMAGE, script), Optional.empty(), Set.of());
  }

  public static Probe onMachine(String script) {
    return new Probe(Map.of(Scope.MACHINE, script), Optional.empty(), Set.of());
  }

  /** Gives the probe these cards, and adds a fragment that lists the machine's cards. */
  public Probe using(Accelerator needed) {
    Map<Scope, String> all = new EnumMap<>(fragments);
    all.put(Scope.CARDS, Cards.script(needed.vendor()));
    return new Probe(all, Optional.of(needed), options);
  }

  public Probe with(Option trait) {
    Set<Option> all = EnumSet.of(trait);
    all.addAll(options);
    return new Probe(fragments, cards, all);
  }

  /** The text of a script that is packed beside {@code owner}, with its arguments set. */
  public static String script(Class<?> owner, String name, List<String> arguments) {
    return "set -- " + Sh.join(arguments) + "\n" + Resources.text(owner, name);
  }
}
