"""Learn: three nets, three sliders and a short lesson."""
