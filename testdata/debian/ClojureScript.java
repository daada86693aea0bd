import clojure.java.api.Clojure;

/** Clojure compiles each form to classes, in loaders of its own. */
public class ClojureScript {
    public static void main(String[] args) {
        Clojure.var("clojure.core", "load-string").invoke("""
                (ns demo (:require [clojure.string :as text]))
                (defprotocol Shape (area [shape]))
                (defrecord Square [side] Shape (area [_] (* side side)))
                (defmulti kind class)
                (defmethod kind Long [_] :long)
                (defmethod kind :default [_] :other)
                (def fibs (lazy-cat [0N 1N] (map + fibs (rest fibs))))
                (println (area (->Square 3)) (kind 1) (kind "") (nth fibs 100) (text/upper-case "abc"))
                (let [sum (atom 0) count (ref 0)]
                  (dorun (pmap (fn [i] (swap! sum + i) (dosync (alter count inc))) (range 100)))
                  (println @sum @count))
                (println (str (proxy [Object] [] (toString [] "proxy"))) (eval '(reduce + (range 100000))) (.length (identity "reflected")))
                (shutdown-agents)
                """);
    }
}
