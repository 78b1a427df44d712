# shellcheck shell=bash disable=SC2154
ours() {
  timed "$ingot" show intel-gpu-ci
}

peer() {
  timed "$java" -cp . Line
}

echo 'class Line { public static void main(String[] none) { System.out.println("one line"); } }' >Line.java
quietly "${java}c" Line.java
repeats=$((repeats * 5))
compare 'ingot show' ours 'A Java program that prints one line' peer
