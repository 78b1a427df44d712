package dev.ingot.profile;

import dev.ingot.check.inventory.Requirement;
import dev.ingot.yaml.Located;
import java.util.List;

/**
 * The Python environment that a profile's {@code pip} fills. With no requirements there is none.
 *
 * @param basePackages whether it also sees the packages that the interpreter has already
 */
public record Python(
    List<Located<Requirement>> requirements, String interpreter, boolean basePackages) {
  /** Under /usr, as a booted image never updates /var, where /opt and /usr/local may lead. */
  public static final String HOME = "/usr/lib/ingot/python";

  public static final String PROGRAMS = HOME + "/bin";

  /** A link to the wheels' directory, whose own path holds Python's version. */
  public static final String WHEELS = HOME + "/site-packages";

  public boolean isUsed() {
    return !requirements.isEmpty();
  }
}
