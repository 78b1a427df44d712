package dev.ingot.rig;

import static java.lang.annotation.ElementType.METHOD;
import static java.lang.annotation.RetentionPolicy.RUNTIME;

import java.lang.annotation.Retention;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Like {@link OnBothEngines}, but also with their newer versions, and rootless. */
@Tag("slow")
@Retention(RUNTIME)
@Target(METHOD)
@ParameterizedTest(name = "on {0}")
@ValueSource(strings = {"podman", "docker", "podman-5", "docker-containerd", "podman-rootless"})
public @interface OnEveryEngine {}
