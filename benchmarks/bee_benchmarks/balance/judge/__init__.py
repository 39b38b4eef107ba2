"""Who is winning: a judge notes the leads during play, and the chances are fitted to them."""
